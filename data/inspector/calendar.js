import { element, quiet } from "./page.js";
import { isChinese, say } from "./words.js";

const MOST_MONTHS = 24;

/** Months are counted from January of the year 0. @param {string} date */
const monthOf = (date) => 12 * Number(date.slice(0, 4)) + Number(date.slice(5, 7)) - 1;

/** @param {number} number @param {any[]} ranges @param {string} today */
function month(number, ranges, today) {
  const name = `${String(Math.floor(number / 12)).padStart(4, "0")}-${String((number % 12) + 1).padStart(2, "0")}`;
  const weekdays = [...(isChinese() ? "一二三四五六日" : "MTWTFSS")].map((day) =>
    element("span.quiet", {}, day),
  );
  const grid = element("div.month", {}, element("b", {}, name), ...weekdays);
  for (
    const day = new Date(`${name}-01T00:00Z`);
    day.toISOString().startsWith(name);
    day.setUTCDate(day.getUTCDate() + 1)
  ) {
    const date = day.toISOString().slice(0, 10);
    const inside = ranges.some(
      ({ start, end }) => (start ?? date) <= date && date <= (end ?? date),
    );
    const style = { gridColumnStart: day.getUTCDay() || 7 };
    grid.append(
      element(
        `span.${inside ? "in" : ""}.${date === today ? "today" : ""}`,
        { style },
        String(day.getUTCDate()),
      ),
    );
  }
  return grid;
}

/** Every month of the ranges. Of more than two years' worth, it says how many it leaves out. @param {any[]} ranges @param {string} today */
export function calendar(ranges, today) {
  const each = ranges.flatMap(({ start, end }) => {
    const [first, last] = [monthOf(start ?? end), monthOf(end ?? start)];
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
  const numbers = [...new Set(each)].sort((one, other) => one - other);
  /** @param {number[]} some */
  const drawn = (some) => some.map((number) => month(number, ranges, today));
  const ends = 3;
  const months =
    numbers.length <= MOST_MONTHS
      ? drawn(numbers)
      : [
          ...drawn(numbers.slice(0, ends)),
          quiet(say("… and {} months between …", numbers.length - 2 * ends)),
          ...drawn(numbers.slice(-ends)),
        ];
  return element(`div.months.${numbers.length > 2 ? "many" : ""}`, {}, ...months);
}
