export default { steps: [{ text: "You said {{prompt}}" }] };
