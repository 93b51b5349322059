/** When a pressed button removes itself, the keyboard's focus goes to its pane and not to the top of the page. */
export function keepFocusInPane(): void {
  let last: { button: Element; pane: Element | null } | undefined;
  addEventListener("focusin", ({ target }) => {
    last = target instanceof Element ? { button: target, pane: target.closest(".pane") } : undefined;
  });
  new MutationObserver(() => {
    if (!last || last.button.isConnected || document.activeElement !== document.body) return;
    const next = last.pane?.querySelector<HTMLElement>('[tabindex="0"]');
    if (next?.isConnected) next.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
