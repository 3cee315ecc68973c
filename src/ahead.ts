/** For work that is started before it is wanted. Its failure is for whoever awaits it, and is no unhandled rejection. */
export function ahead<T>(work: Promise<T>): Promise<T> {
  work.catch(() => {});
  return work;
}
