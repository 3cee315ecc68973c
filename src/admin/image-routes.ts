import { buffer } from 'node:stream/consumers';
import { deleteImage, MAX_IMAGE_BYTES, saveImage, TOO_LARGE } from '../images/stored.ts';
import { limited } from '../importing/formats/files.ts';
import { type AdminRoute, adminRoute } from './route.ts';
import { bytesOf } from './upload-bytes.ts';

export const IMAGE_ROUTES: AdminRoute[] = [
  adminRoute({
    name: 'put_image',
    summary: "Stores the body as a picture, named by a product's id or barcode, or by the file name in its image_link.",
    scope: 'catalog',
    method: 'PUT',
    path: '/images/{name}',
    takesUpload: true,
    async run({ services, params: { name = '' }, upload }) {
      const bytes = await buffer(limited(bytesOf(upload), MAX_IMAGE_BYTES, TOO_LARGE));
      const change = await saveImage(services.database, name, bytes);
      return { change, url: `${services.url}/images/${encodeURIComponent(name)}` };
    },
  }),
  adminRoute({
    name: 'delete_image',
    summary: 'Removes a stored picture.',
    scope: 'catalog',
    method: 'DELETE',
    path: '/images/{name}',
    async run({ services, params: { name = '' } }) {
      await services.database.write((tx) => deleteImage(tx, name));
      return undefined;
    },
  }),
];
