// All text from the server passes through here, so that no name or message can reorder the words around it on a page.
import { mapValues } from 'es-toolkit';
import { routeUrl, type RouteName, type UrlParams } from '../../shared/api/routes';
import { markBidiControls, restoreBidiControls } from '../../shared/format/control-characters';

export const parseServerJson = (json: string): unknown => JSON.parse(markBidiControls(json));

export const toServerJson = (value: object): string => restoreBidiControls(JSON.stringify(value));

export const toServerParams = (params: UrlParams): UrlParams =>
  mapValues(params, (value) => value && restoreBidiControls(value));

export const toServerUrl = (route: RouteName, params: UrlParams): string => routeUrl(route, toServerParams(params));
