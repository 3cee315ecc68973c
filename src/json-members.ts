/** Members of a JSON object, without its braces, so that parts which were written earlier can be put together. */
export type JsonMembers = string;

export function membersOf(object: object): JsonMembers {
  return JSON.stringify(object).slice(1, -1);
}

export function joinMembers(...parts: JsonMembers[]): JsonMembers {
  return parts.reduce((all, part) => (all && part ? `${all},${part}` : all || part));
}

/** A member that holds a list of objects. */
export function listMember(name: string, objects: JsonMembers[]): JsonMembers {
  return objects.length > 0 ? `"${name}":[{${objects.join('},{')}}]` : `"${name}":[]`;
}
