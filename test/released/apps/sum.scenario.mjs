export default {
  example: "add 2 and 3",
  when: { pattern: /add (?<a>\d+) and (?<b>\d+)/ },
  respond: ({ match }) => `That is ${Number(match.a) + Number(match.b)}.`,
};
