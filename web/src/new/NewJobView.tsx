import { useEffect, useState } from "preact/hooks";

import { Tabs, Title } from "../parts/layout";
import { Failure, Notices } from "../parts/Loaded";
import { ask, tell } from "../shell/messages";
import { address, go, goUnlessLeft, href, hrefOf, hrefWith } from "../state/address";
import { post, token } from "../state/api";
import { useSession } from "../state/session";
import { Store, useStore } from "../state/store";
import type { Answer, Finding, JobSummary } from "../types";
import { Editor } from "./Editor";
import { type FormValues, JobForm } from "./JobForm";

const TYPING_PAUSE_MS = 400;

// The drafts outlast a visit to another view. They may hold secrets, so the browser stores neither.
const draftForm = new Store<FormValues>({});
const draftYaml = new Store("");
token.subscribe(() => {
  draftForm.set({});
  draftYaml.set("");
});

type Checked = Answer & { findings?: Finding[] };

function send<T>(step: string, namespace: string, body: object): Promise<T & Answer> {
  return post<T>({ path: ["new", step], query: { namespace } }, body);
}

type Started = Answer & { started?: JobSummary; replaces?: string[] };

/** Returns nothing if the job would replace objects, and the user does not want that. */
async function startAfterAsking(namespace: string, yaml: string): Promise<Started | undefined> {
  const answer = await send<Started>("start", namespace, { yaml });
  if (!answer.replaces) return answer;
  const body = `This job takes the place of what exists: ${answer.replaces.join(", ")}.`;
  if (!(await ask({ title: "Replace existing objects?", body, verb: "Replace" }))) return;
  return send<Started>("start", namespace, { yaml, mayReplace: true });
}

/** Returns the findings about `yaml`, a moment after it has stopped changing. */
function useCheck(yaml: string, namespace: string): Checked | undefined {
  const [checked, setChecked] = useState<Checked & { yaml: string }>();
  useEffect(() => {
    if (!yaml.trim()) return;
    let isCurrent = true;
    const check = async () => {
      const answer = await send<Checked>("check", namespace, { yaml }).catch((error: unknown) => ({
        notices: [`The manifest could not be checked: ${(error as Error).message}`],
      }));
      if (isCurrent) setChecked({ ...answer, yaml });
    };
    const timer = setTimeout(() => void check(), TYPING_PAUSE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [yaml, namespace]);
  return checked?.yaml === yaml ? checked : undefined;
}

export function NewJobView() {
  const { path, query } = useStore(address);
  const isYaml = path[1] === "yaml";
  const { namespace: usual } = useSession();
  const [isCleared, setCleared] = useState(false);
  const namespace = query.namespace ?? (isCleared ? "" : usual || "default");
  const setNamespace = (typed: string) => {
    setCleared(!typed);
    go(hrefWith({ namespace: typed }), true);
  };
  const form = useStore(draftForm);
  const yaml = useStore(draftYaml);
  const checked = useCheck(isYaml ? yaml : "", namespace);
  const [failure, setFailure] = useState("");
  const [isBusy, setBusy] = useState(false);

  const convertForm = async () => (await send<{ yaml: string }>("form", namespace, form)).yaml;
  const edit = (text: string) => {
    draftYaml.set(text);
    if (!isYaml) go(href(["new", "yaml"], { namespace }));
  };
  const start = async () => {
    const leave = goUnlessLeft();
    const text = isYaml ? yaml : await convertForm();
    const answer = await startAfterAsking(namespace, text);
    if (!answer) return;
    const { started, notices } = answer;
    if (!started) {
      edit(text);
      throw new Error("The job was not started, since its manifest has errors.");
    }
    tell({ lines: [`The job ${started.metadata.name} has started.`, ...notices] });
    leave(hrefOf("jobs", started));
  };
  const handle = (work: () => Promise<void>) => (event: Event) => {
    event.preventDefault();
    if (isBusy) return;
    setBusy(true);
    setFailure("");
    work()
      .catch((error: unknown) => setFailure((error as Error).message))
      .finally(() => setBusy(false));
  };

  return (
    <>
      <Title title="New job" parent={{ text: "Jobs", href: href(["jobs"]) }} />
      <Tabs
        label="Ways to describe the job"
        tabs={[
          { text: "Form", href: href(["new"], { namespace }), isCurrent: !isYaml },
          { text: "YAML", href: href(["new", "yaml"], { namespace }), isCurrent: isYaml },
        ]}
      />
      <form class={isYaml ? "card" : "card narrow"} onSubmit={handle(start)}>
        {isYaml ? (
          <Editor text={yaml} findings={checked?.findings ?? []} onInput={edit} />
        ) : (
          <JobForm values={form} onInput={(values) => draftForm.set(values)} />
        )}
        {checked?.findings?.length === 0 && (
          <p class="notice good">The check found nothing wrong.</p>
        )}
        <Notices notices={checked?.notices ?? []} />
        {failure && <Failure message={failure} />}
        <div class="row last">
          <label class="field">
            {isYaml ? "Namespace, if the manifest names none" : "Namespace"}
            <input
              required
              value={namespace}
              onInput={(event) => setNamespace(event.currentTarget.value)}
            />
          </label>
          <span class="grows" />
          {!isYaml && (
            <button type="button" onClick={handle(async () => edit(await convertForm()))}>
              Edit as YAML
            </button>
          )}
          <button class="primary" aria-disabled={isBusy}>
            {isBusy ? "Starting…" : "Start job"}
          </button>
        </div>
      </form>
    </>
  );
}
