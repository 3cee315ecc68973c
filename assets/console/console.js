const REFRESH_MS = 4000;

document.addEventListener('submit', (event) => {
  const form = event.target;
  const { confirm: question } = form.dataset;
  // A second tap on a slow network must not refund twice.
  if (form.ariaBusy || (question && !confirm(question))) event.preventDefault();
  else if (form.method === 'post') form.ariaBusy = 'true';
});

addEventListener('pageshow', () => {
  for (const form of document.forms) form.ariaBusy = null;
});

document.addEventListener('click', async ({ target }) => {
  if (target.closest('[data-print]')) print();
  const button = target.closest('[data-copy]');
  if (!button) return;
  getSelection().selectAllChildren(button.previousElementSibling);
  await navigator.clipboard.writeText(button.dataset.copy);
  button.lastElementChild.textContent = 'Copied';
});

document.addEventListener('change', ({ target }) => {
  if (target.matches('.filters select')) target.form.requestSubmit();
  if (target.matches('.dropzone input') && target.files[0]) upload(target, target.files[0]);
});

async function upload(input, file) {
  const status = input.closest('.dropzone').querySelector('[role=status]');
  status.textContent = `Sending ${file.name}…`;
  try {
    const url = new URL(input.dataset.to, location.href);
    url.searchParams.set('name', file.name);
    const response = await fetch(url, { method: 'PUT', body: file, redirect: 'manual' });
    if (response.type === 'opaqueredirect') return location.reload();
    const { to, content } = await response.json();
    if (to) location.assign(to);
    else status.textContent = content;
  } catch {
    status.textContent = 'The file did not arrive. Check the connection, and choose it again.';
  }
  input.value = '';
}

/** Keeps the page's `data-live` part up to date, and says so when it cannot. */
async function refresh(region) {
  try {
    const response = await fetch(location.href, { headers: { 'x-refresh': '1' }, signal: AbortSignal.timeout(15_000) });
    if (response.redirected) return location.reload();
    const page = new DOMParser().parseFromString(await response.text(), 'text/html');
    const next = page.querySelector('[data-live]');
    if (response.ok && !next) return location.reload();
    if (next.innerHTML !== region.innerHTML) region.replaceChildren(...next.childNodes);
    document.title = page.title;
    region.classList.remove('stale');
  } catch {
    region.classList.add('stale');
  }
  refreshSoon(region);
}

function refreshSoon(region) {
  setTimeout(refresh, Number(region.dataset.live) || REFRESH_MS, region);
}

const live = document.querySelector('[data-live]');
if (live) refreshSoon(live);
