import type { InputHTMLAttributes } from "preact";

import { useSession } from "../state/session";

export type FormValues = Record<string, string | undefined>;

interface Props {
  values: FormValues;
  onInput: (values: FormValues) => void;
}

/** Has the fields of `heliostat run -- COMMAND`. */
export function JobForm({ values, onInput }: Props) {
  const { isLocal, isPersonal, defaultImage } = useSession();
  const field = (label: string, name: string, input: InputHTMLAttributes) => (
    <label class="field">
      {label}
      <input
        {...input}
        value={values[name] ?? ""}
        autocapitalize="off"
        spellcheck={false}
        onInput={(event) => onInput({ ...values, [name]: event.currentTarget.value })}
      />
    </label>
  );
  return (
    <div class="job-form">
      {field("Command", "command", { required: true, placeholder: "python train.py" })}
      {isPersonal
        ? field("Folder to ship", "folder", { placeholder: "Such as ~/project" })
        : field("URL of the code's zip file", "folder", { placeholder: "None" })}
      {field("Packages for pip", "packages", { placeholder: "Such as torch numpy<2" })}
      {field("Name", "name", { placeholder: "Made up if you give none" })}
      {!isLocal && field("Image", "image", { placeholder: defaultImage })}
      <fieldset>
        <legend>The amounts are for each worker, or with no workers, for the head.</legend>
        {field("Workers", "workers", { type: "number", min: 0, placeholder: "0" })}
        {field("CPUs", "cpus", { type: "number", min: 0, step: "any", placeholder: "Default" })}
        {field("GPUs", "gpus", { type: "number", min: 0, placeholder: "0" })}
        {field("Memory", "memory", {
          pattern: String.raw`\s*[0-9.]+[KMGT]i?\s*`,
          title: "An amount such as 4Gi or 512Mi",
          placeholder: "Such as 4Gi",
        })}
      </fieldset>
    </div>
  );
}
