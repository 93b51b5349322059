export default ({ prompt }: { prompt: string }) => `You said ${prompt}`;
