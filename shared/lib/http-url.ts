export const isHttpUrl = (text: string): boolean => /^https?:\/\//.test(text) && URL.canParse(text);
