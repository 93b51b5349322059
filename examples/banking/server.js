// The MCP server of a bank that does not exist. Its payees, payments, rules and rates are made up.
import { readFileSync } from "node:fs";
import { McpServer, ResourceTemplate } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

const { payees, payments, fraudRules, loanRules } = JSON.parse(
  readFileSync(new URL("data.json", import.meta.url), "utf8"),
);

const dollars = (amount) => amount.toLocaleString("en-US", { style: "currency", currency: "USD" });

function find(table, what, id) {
  if (!Object.hasOwn(table, id)) throw new Error(`No ${what} ${id}. Try ${Object.keys(table).join(" or ")}.`);
  return table[id];
}

function assessPayment({ payeeId, amount }) {
  const { name, verified, complaints } = find(payees, "payee", payeeId);
  const { largeAmount, holdAtScore, points } = fraudRules;
  const signals = [
    amount >= largeAmount && [points.large, `the amount is ${dollars(largeAmount)} or more`],
    !verified && [points.unverified, "the payee is not verified"],
    complaints > 0 && [points.complaints, `there are ${complaints} complaints about the payee`],
  ].filter(Boolean);
  const score = signals.reduce((sum, [added]) => sum + added, 0);
  const reasons = signals.map(([, reason]) => reason).join("; ") || "nothing stands out";
  return { payee: name, amount: dollars(amount), score, hold: score >= holdAtScore, reasons };
}

function recommendLoan({ price, downPayment }) {
  const { leastDownPercent, insuranceBelowPercent, products } = loanRules;
  const downPercent = (100 * downPayment) / price;
  if (downPercent < leastDownPercent || downPercent >= 100) {
    throw new Error(`The down payment must be at least ${leastDownPercent}% of the price, and less than all of it.`);
  }
  const principal = price - downPayment;
  const offers = products.map(({ name, years, ratePercent }) => {
    const [rate, months] = [ratePercent / 1200, years * 12];
    const monthly = (principal * rate) / (1 - (1 + rate) ** -months);
    return { name, ratePercent, monthly: dollars(monthly), interest: dollars(monthly * months - principal) };
  });
  return { principal: dollars(principal), needsInsurance: downPercent < insuranceBelowPercent, offers };
}

function paymentHistory({ account }) {
  const made = find(payments, "account", account);
  const rows = made.map(({ date, payeeId, amount }) => `| ${date} | ${payees[payeeId].name} | ${dollars(amount)} |`);
  const total = dollars(made.reduce((sum, { amount }) => sum + amount, 0));
  return { count: made.length, total, table: ["| Date | Payee | Amount |", "|---|---|--:|", ...rows].join("\n") };
}

function checkPayee({ payeeId }) {
  const { name, verified, complaints } = find(payees, "payee", payeeId);
  return { payeeId, name, safe: verified && complaints === 0 };
}

function createServer() {
  const server = new McpServer({ name: "example-bank", version: "1.0.0" });
  const tool = (name, description, shape, answer) =>
    server.registerTool(name, { description, inputSchema: z.object(shape) }, (args) => {
      const data = answer(args);
      return { content: [{ type: "text", text: JSON.stringify(data) }], structuredContent: data };
    });
  const resource = (name, address, description, read) =>
    server.registerResource(name, address, { description, mimeType: "application/json" }, (uri, values) => ({
      contents: [{ uri: uri.href, mimeType: "application/json", text: JSON.stringify(read(values)) }],
    }));
  const prompt = (name, description, shape, write) =>
    server.registerPrompt(name, { description, argsSchema: z.object(shape) }, (args) => ({
      messages: [{ role: "user", content: { type: "text", text: write(args) } }],
    }));
  const [Id, Money] = [z.string(), z.number().positive()];

  tool("assess_payment", "Scores a payment's risk of fraud.", { payeeId: Id, amount: Money }, assessPayment);
  tool("recommend_loan", "Prices each mortgage for a house.", { price: Money, downPayment: Money }, recommendLoan);
  tool("payment_history", "An account's payments, newest first.", { account: Id }, paymentHistory);
  tool("check_payee", "Whether a payee is safe to pay.", { payeeId: Id }, checkPayee);

  resource("fraud-rules", "bank://rules/fraud", "How payments are scored.", () => fraudRules);
  resource("loan-rules", "bank://rules/loans", "Mortgages and their terms.", () => loanRules);
  const payee = new ResourceTemplate("bank://payees/{id}", { list: undefined });
  resource("payee", payee, "One payee's record.", ({ id }) => find(payees, "payee", id));

  prompt(
    "fraud_review",
    "What to check before releasing a held payment.",
    { payeeId: Id },
    ({ payeeId }) =>
      `Ask the account holder whether they know ${find(payees, "payee", payeeId).name}, and compare the invoice with the order.`,
  );
  prompt(
    "loan_checklist",
    "What an applicant should bring.",
    { downPayment: z.string() },
    ({ downPayment }) => `Bring proof of income, and a statement that shows the ${dollars(Number(downPayment))}.`,
  );
  return server;
}

serveStdio(createServer);
