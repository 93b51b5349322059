// Guesses which element is which. Shape, place and behaviour decide, and a name only adds to them.
import type { Box, Button, Control } from "../page/reading.js";
import type { InFrame, View } from "./view.js";

const SEND_NAME = /send|submit|envoyer|envia|invia|verstuur|送信|发送|전송|отправ|[➤➔→↑]/i;
const STOP_NAME =
  /stop|cancel|abort|abbrech|anhalt|arrêt|annul|deten|parar|interromp|停止|中止|중지|останов|стоп|[■◼⏹]/i;
const CHAT_NAME = /chat|assist|asisten|copilot|\bask\b|\bai\b|チャット|聊天|чат|💬/i;
const COMPOSER_NAME = /messag|\bask\b|chat|question|prompt|nachricht|frage|mensaje|pregunta|メッセージ|消息/i;
const RETRY_NAME = /retry|try again|resend|regenerate|erneut|réessay|reintent|再試行|重试|повтор|[↻⟳]/i;
/** No guess falls on a button with such a name. */
const HARMFUL_NAME =
  /delet|remov|clear|erase|reset|archiv|share|publish|upgrad|\bpay|\bbuy|subscri|log ?out|sign ?out|lösch|supprim|elimin|borrar|削除|删除|удал|🗑/i;
/** In pixels. A toolbar under a composer is within this. */
const NEAR = 90;
/** The score of a box for several lines with a button beside it. */
const LIKELY = 4;

function gapBetween({ rect: a }: Control, { rect: b }: Control): number {
  return Math.hypot(Math.max(0, a.left - b.right, b.left - a.right), Math.max(0, a.top - b.bottom, b.top - a.bottom));
}

export function isBeside(button: InFrame<Control>, box: InFrame<Control> | undefined): boolean {
  return box?.frame === button.frame && gapBetween(button, box) < NEAR;
}

export function overlaps(a: Control, b: Control): boolean {
  return gapBetween(a, b) === 0;
}

/** Two buttons with the same look are taken to be the same one, because a UI may draw it anew. */
export function lookOf({ name, icon, enabled }: Button): string {
  return `${enabled} ${name.replace(/\d+/g, "0")} ${icon}`;
}

const mayGuess = ({ enabled, name }: Button): boolean => enabled && !HARMFUL_NAME.test(name);

function byScore<T>(list: T[], score: (entry: T) => number): T[] {
  return list.toSorted((a, b) => score(b) - score(a));
}

function composerScore(box: InFrame<Box>, { buttons }: View): number {
  const beside = buttons.filter((button) => isBeside(button, box));
  return (
    (box.tag === "input" ? 0 : 3) +
    (beside.length > 0 ? 1 : 0) +
    (beside.some(({ name }) => SEND_NAME.test(name)) ? 1 : 0) +
    (box.tag === "input" && COMPOSER_NAME.test(box.name) ? 2 : 0) -
    (box.isByPassword && box.tag === "input" ? 2 : 0) -
    (box.rect.bottom - box.rect.top > 250 ? 3 : 0) -
    ((box.fields ?? 1) > 1 ? 3 : 0) -
    (box.aside ? 4 : 0)
  );
}

/** The boxes that look most like a composer. Several mean that the page does not say. */
export function likeliestBoxes(view: View, boxes = view.boxes): { best: InFrame<Box>[]; isLikely: boolean } {
  const top = Math.max(...boxes.map((box) => composerScore(box, view)));
  return { best: boxes.filter((box) => composerScore(box, view) === top), isLikely: top >= LIKELY };
}

/** A chat may have password fields of its own, for tokens. A login has no box that looks like a composer. */
export function asksForLogin(view: View): boolean {
  const isComposer = (box: InFrame<Box>): boolean =>
    box.tag !== "input" ||
    COMPOSER_NAME.test(box.name) ||
    view.buttons.some((button) => isBeside(button, box) && SEND_NAME.test(button.name) && !/submit/i.test(button.name));
  return view.hasPassword && !view.boxes.some((box) => !box.aside && isComposer(box));
}

/** The composer again, which a UI may have drawn anew, moved or renamed. */
export function sameBox(view: View, known: Box, otherNames: string[] = []): InFrame<Box> | undefined {
  const alike = view.boxes.filter(
    ({ tag, aside, name }) => tag === known.tag && aside === known.aside && !otherNames.includes(name),
  );
  const named = alike.filter(({ name }) => name === known.name);
  return likeliestBoxes(view, named.length > 0 ? named : alike).best.at(-1);
}

/** Send is the button beside the composer that typing woke, or else the last one there. */
export function sendButton(
  empty: View,
  typed: View,
  box: InFrame<Box>,
): { button: InFrame<Button>; isSure: boolean } | undefined {
  const before = new Set(empty.buttons.map(lookOf));
  const beside = typed.buttons.filter((button) => mayGuess(button) && !button.opens && isBeside(button, box));
  const score = (button: Button): number =>
    (before.has(lookOf(button)) ? 0 : 3) + (SEND_NAME.test(button.name) ? 4 : 0) + (button.submits ? 2 : 0);
  const [button] = byScore(beside.toReversed(), score);
  return button && { button, isSure: score(button) >= 3 };
}

/** The buttons that none of these views had. */
export function newButtons(view: View, others: View[]): InFrame<Button>[] {
  const old = new Set(others.flatMap(({ buttons }) => buttons.map(lookOf)));
  return view.buttons.filter((button) => mayGuess(button) && !old.has(lookOf(button)));
}

export const saysRetry = ({ name }: Button): boolean => RETRY_NAME.test(name);

/** Whether it has a word for stopping, or a square as its only picture. */
export function saysStop({ name, icon }: Button): boolean {
  return STOP_NAME.test(name) || /^rect [\d.]+$/.test(icon);
}

/** The buttons that may be Stop: those that are there only while a run is going. */
export function stopButtons(running: View, atRest: View[], box: InFrame<Box> | undefined): InFrame<Button>[] {
  const resting = new Set(atRest.flatMap(({ buttons }) => buttons.map(lookOf)));
  const isNew = (button: Button): boolean => !resting.has(lookOf(button));
  const score = (button: InFrame<Button>): number =>
    (isNew(button) ? 3 : 0) + (saysStop(button) ? 2 : 0) + (isBeside(button, box) ? 1 : 0);
  return byScore(
    running.buttons.filter((button) => mayGuess(button) && score(button) >= 3),
    score,
  );
}

/** The buttons that may open a chat. No other is tried, because a click in a real app can do harm. */
export function launchers({ buttons, boxes }: View, height: number): InFrame<Button>[] {
  const hasNoBox = boxes.every(({ aside }) => aside);
  const score = (button: Button): number =>
    (button.floating && button.rect.top > height * 0.6 && button.rect.right - button.rect.left < 260 ? 2 : 0) +
    (button.floating && button.icon && !button.name ? 1 : 0) +
    (CHAT_NAME.test(button.name) ? 3 : 0) +
    (hasNoBox && (button.opens || buttons.length === 1) ? 2 : 0);
  const candidates = buttons.filter(
    (button) =>
      mayGuess(button) &&
      !button.submits &&
      !boxes.some((box) => !box.aside && isBeside(button, box)) &&
      score(button) >= 2,
  );
  return byScore(candidates.toReversed(), score).slice(0, 3);
}
