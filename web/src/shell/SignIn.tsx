import { useState } from "preact/hooks";

import { Title } from "../parts/layout";
import { Failure } from "../parts/Loaded";
import { setToken, tryToken } from "../state/api";

export function SignIn() {
  const [failure, setFailure] = useState("");
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const typed = new FormData(event.target as HTMLFormElement).get("token") as string;
    // People also paste a whole header, or the address that `heliostat ui` printed.
    const candidate = typed.trim().replace(/^(bearer\s+|.*#token=)/i, "");
    if (!/^[!-~]+$/.test(candidate)) {
      setFailure("A token has only ASCII characters, and no spaces.");
      return;
    }
    tryToken(candidate).then(
      () => setToken(candidate),
      (error: unknown) => setFailure((error as Error).message),
    );
  };
  return (
    <form class="card sign-in" onSubmit={submit}>
      <Title title="Sign in" />
      <ul>
        <li>
          With <code>heliostat ui</code>, open the address that it printed.
        </li>
        <li>
          With <code>heliostat serve</code>, paste the token from the file that it names.
        </li>
        <li>On a team's page, paste your own Kubernetes token.</li>
      </ul>
      <label class="field">
        Token
        <input name="token" type="password" autocomplete="off" required />
      </label>
      {failure && <Failure message={failure} />}
      <button class="primary">Sign in</button>
    </form>
  );
}
