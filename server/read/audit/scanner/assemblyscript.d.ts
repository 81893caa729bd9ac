/** The build compiles the AssemblyScript file that is imported in this way, and gives its WebAssembly as Base64. */
declare module '*.ts?wasm' {
  const base64: string;
  export default base64;
}
