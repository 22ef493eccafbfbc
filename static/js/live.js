// Keeps #live up to date for as long as the server marks it as changing.

async function refresh() {
  const shown = document.getElementById("live");
  if (!shown?.hasAttribute("data-changing")) return;
  try {
    const response = await fetch(location.href);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("live");
    const changing = fresh?.hasAttribute("data-changing");
    if (changing) {
      // Only the figures are swapped, so that a button keeps its focus and a click is never lost.
      for (const part of fresh.querySelectorAll("[data-figures]")) document.getElementById(part.id)?.replaceWith(part);
    } else if (fresh) {
      shown.replaceWith(fresh);
    }
  } catch {
    // The server is away for now. Ask again.
  }
  setTimeout(refresh, 700);
}

setTimeout(refresh, 300);
