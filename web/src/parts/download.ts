import { tell, tellFailure } from "../shell/messages";
import { post, type Route } from "../state/api";

/** Asks for a file's one-time address, and has the browser save it. */
export function download(route: Route): void {
  post<{ url: string }>(route).then(({ url, notices }) => {
    Object.assign(document.createElement("a"), { href: url, download: "" }).click();
    if (notices.length > 0) tell({ lines: ["The download has begun.", ...notices] });
  }, tellFailure);
}
