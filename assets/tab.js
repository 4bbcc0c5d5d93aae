// What Streamlit cannot do with a browser tab: keep something in its storage, and scroll it.

const KEY = "tokenizer-explorer";

export default function ({ data, setTriggerValue }) {
  if (data.store) store(data.store);
  else if (data.reveal) reveal(data.reveal, data.request);
  else setTriggerValue("answer", { stored: stored(), query: location.search.slice(1) });
}

function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY));
  } catch {
    return null; // A browser may forbid storage. The app then works without it.
  }
}

function store(state) {
  const address = new URL(location);
  for (const name of ["t", "s"]) address.searchParams.delete(name);
  if (address.href !== location.href) history.replaceState(history.state, "", address);
  try {
    // If the whole is too large, the secret alone still finds the workspace after a reload.
    sessionStorage.setItem(KEY, JSON.stringify({ secret: state.secret }));
    sessionStorage.setItem(KEY, JSON.stringify(state));
  } catch {}
}

function reveal(key, request) {
  if (document.body.dataset.revealed === request) return;
  document.body.dataset.revealed = request;
  const element = document.querySelector(`.st-key-${key}`);
  // A table takes its height a moment after it appears.
  const growth = new ResizeObserver(() => element.scrollIntoView({ block: "nearest", behavior: "smooth" }));
  growth.observe(element);
  setTimeout(() => growth.disconnect(), 1500);
}
