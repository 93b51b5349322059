/**
 * Makes a double click on a button count once. The first click often changes the page, so the second would undo it or
 * land on another button. A button that is meant to be clicked quickly has `data-repeats`.
 */
export function ignoreSecondClicks(): void {
  const ignore = (event: MouseEvent): void => {
    const button = event.target instanceof Element && event.target.closest("button, .button");
    if (event.detail < 2 || !button || button.hasAttribute("data-repeats")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", ignore, { capture: true });
}
