/** A fault that the person running a command can mend. It is shown as its message, with no stack. */
export class UserError extends Error {}

/** Input that has the wrong shape or cannot be honoured. `path` is a JSONPath from the root of that input. */
export class InvalidInput extends UserError {
  readonly path: string;
  readonly problem: string;
  readonly code: string;

  constructor(path: string, problem: string, code = 'invalid_request') {
    super(`${path} ${problem}`);
    this.path = path;
    this.problem = problem;
    this.code = code;
  }
}

/** The thing that a person or the grocer's own system named does not exist. */
export class NoSuchThing extends UserError {}

/** The request is sound, but the thing that it names is in a state that does not allow it. */
export class Conflict extends UserError {}
