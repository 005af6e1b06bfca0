// Helpers for a project.

import type { NamedFile, Project } from "./protocol";

export function stem(project: Project): string {
  return project.name.replace(/\.[^.]*$/, "");
}

/** The files, with `added` in the place of any that have the same names. */
export function withFiles(files: NamedFile[] | undefined, added: NamedFile[]): NamedFile[] {
  return [...(files ?? []).filter((file) => !added.some(({ name }) => name === file.name)), ...added];
}

/** Takes a project from JSON that anyone may have written. */
export function asProject(json: unknown): Project {
  const { name, text, medium, program, disk } = json as Record<string, unknown>;
  return {
    name: asString(name),
    text: asString(text),
    ...(medium === undefined ? {} : { medium: asFile(medium) }),
    ...(typeof program === "number" ? { program } : {}),
    ...(disk === undefined ? {} : { disk: (disk as unknown[]).map(asFile) }),
  };
}

function asFile(json: unknown): NamedFile {
  const { name, data } = json as Record<string, unknown>;
  return { name: asString(name), data: asString(data) };
}

function asString(json: unknown): string {
  if (typeof json !== "string") throw new TypeError("this is no project");
  return json;
}
