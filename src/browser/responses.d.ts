/** Made by the build. */
declare module "agui-mock:responses" {
  /** The text of each bundled scenario, by its file's name. */
  const files: Record<string, string>;
  export default files;
}
