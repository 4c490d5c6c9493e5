// The index's filter travels in each page's address, so it outlasts any way of coming back, from file:// too.
// Only the index knows which page is next under that filter, so "next" asks it, and it passes the reader on.
for (const link of document.querySelectorAll("a[href]:not([href^='#'])")) {
  const query = new URLSearchParams(location.search);
  const folder = link.pathname.slice(0, link.pathname.lastIndexOf("/") + 1);
  if (link.dataset.from) query.set(link.dataset.from, decodeURIComponent(location.pathname.slice(folder.length)));
  link.search = query;
}
