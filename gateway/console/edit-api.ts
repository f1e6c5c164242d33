// The routes by which staff edit the site, as edit-types.ts lists them. The console and the control socket serve them.
import { buffer } from 'node:stream/consumers';
import type { AssetEdit, CsvPreview, EditableSite, EditRoutes, Outcome, UnknownSensor } from './edit-types.js';
import { type Call, type Handler, HttpError, limitBody, type Routes, readJson, requireRole } from './router.js';

const MAX_BODY_BYTES = 4 * 1024 * 1024;

export interface Author {
  user: string | undefined;
  via: 'console' | 'cli';
}

export interface SiteEditor {
  site(): Promise<EditableSite>;
  unknownSensors(): UnknownSensor[];
  preview(body: unknown): Promise<Outcome>;
  apply(body: unknown, author: Author): Promise<Outcome>;
  csv(): Promise<string>;
  previewCsv(bytes: Uint8Array, retire: boolean): Promise<CsvPreview>;
  /** The file with the edits in it. */
  exportConfig(): Promise<string>;
}

export interface Editable {
  /** Undefined where the gateway does not run from a file of its own. */
  editor?(): Promise<SiteEditor | undefined>;
}

export function editRoutes(subject: Editable, via: Author['via']): Routes {
  const route =
    (handler: (editor: SiteEditor, call: Call) => unknown): Handler =>
    async (call) => {
      requireRole(call, 'manager');
      const editor = await subject.editor?.();
      if (!editor) throw new HttpError(404, 'a rehearsal cannot be edited: change its file');
      return handler(editor, call);
    };
  const oneAsset = (op: AssetEdit['op']): Handler =>
    route(async (editor, { request, user, parts: [id] }) => {
      const { reason, by, confirm, ...asset } = Object(await readJson(request));
      return editor.apply({ reason, by, confirm, assets: [{ ...asset, op, id: id ?? asset.id }] }, { user, via });
    });
  const routes: Record<keyof EditRoutes, Handler> = {
    'GET /api/site': route((editor) => editor.site()),
    'GET /api/unknown-sensors': route((editor) => ({ sensors: editor.unknownSensors() })),
    'POST /api/edits/preview': route(async (editor, { request }) =>
      editor.preview(await readJson(request, MAX_BODY_BYTES)),
    ),
    'POST /api/edits': route(async (editor, { request, user }) =>
      editor.apply(await readJson(request, MAX_BODY_BYTES), { user, via }),
    ),
    'POST /api/assets': oneAsset('add'),
    'PATCH /api/assets/*': oneAsset('set'),
    'DELETE /api/assets/*': oneAsset('remove'),
    'GET /api/assets.csv': route(async (editor, { response }) => {
      const text = await editor.csv();
      response.writeHead(200, {
        'Content-Type': 'text/csv; charset=utf-8',
        'Content-Disposition': 'attachment; filename="assets.csv"',
        'Cache-Control': 'no-store',
      });
      response.end(text);
    }),
    'POST /api/assets.csv/preview': route(async (editor, { request, url }) => {
      limitBody(request, MAX_BODY_BYTES);
      return editor.previewCsv(await buffer(request), url.searchParams.get('retire') === 'true');
    }),
  };
  // A file may have a password written in it, which is for whoever may read the file.
  return via === 'cli'
    ? { ...routes, 'GET /api/config': route(async (editor) => ({ text: await editor.exportConfig() })) }
    : routes;
}
