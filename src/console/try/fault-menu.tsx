import type { JSX } from "preact";
import type { Catalogue } from "../../server/console/data.js";

/** On a closed menu, these keys would each choose an option unseen. */
const CHOOSES = /^(Arrow\w+|Page\w+|Home|End|\S)$/;

function openByKey(event: KeyboardEvent, menu: HTMLSelectElement): void {
  if (!CHOOSES.test(event.key) || event.ctrlKey || event.metaKey || event.altKey || !menu.showPicker) return;
  event.preventDefault();
  menu.showPicker();
}

/** `faults` with one more, which replaces any of the same name. */
function withFault(faults: string, added: string): string {
  const nameOf = (fault: string): string => fault.replace(/^#|=.*/g, "");
  const others = faults.split(/[\s,]+/).filter((fault) => fault && nameOf(fault) !== nameOf(added));
  return [...others, added].join(" ");
}

interface FaultMenuProps {
  groups: Catalogue["faults"];
  faults: string;
  onChange(faults: string): void;
}

export function FaultMenu({ groups, faults, onChange }: FaultMenuProps): JSX.Element {
  return (
    <select
      aria-label="Add a fault"
      onKeyDown={(event) => openByKey(event, event.currentTarget)}
      onChange={({ currentTarget }) => {
        onChange(withFault(faults, currentTarget.value));
        currentTarget.value = "";
      }}
    >
      <option value="">Add a fault</option>
      {groups.map((group) => (
        <optgroup key={group.title} label={group.title}>
          {group.faults.map(({ example, description }) => (
            <option key={example} title={description}>
              {example.slice(1)}
            </option>
          ))}
        </optgroup>
      ))}
    </select>
  );
}
