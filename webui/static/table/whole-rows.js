// A list that scrolls in a box of any height shows no part of a row: the row waits until it fits.

const watched = new WeakSet();

export function showWholeRows(list) {
  if (!list || watched.has(list)) return;
  function judge(rows) {
    for (const { target, intersectionRatio, boundingClientRect } of rows)
      target.classList.toggle("waiting", intersectionRatio < 0.98 && boundingClientRect.height <= list.clientHeight);
  }
  // With that margin, only boxes that scroll cut a row, and the screen's edge does not.
  const watcher = new IntersectionObserver(judge, { rootMargin: "1000%", threshold: 0.98 });
  for (const row of list.children) watcher.observe(row);
  watched.add(list);
}
