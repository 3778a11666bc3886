"""One small scene, as each tool would export it."""

import io
import json
import zipfile

import numpy as np
from PIL import Image

from labeling.importing import import_paths

# Sky above row 16, water below, and a boat.
SCENE = np.full((48, 64), 1, np.uint8)
SCENE[:16], SCENE[20:30, 10:20] = 2, 0
CORNERS = {
    "sky": [[0, 0], [63, 0], [63, 15], [0, 15]],
    "water": [[0, 16], [63, 16], [63, 47], [0, 47]],
    "boat": [[10, 20], [19, 20], [19, 29], [10, 29]],
}


def write(folder, files):
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
    return folder


def bring(intake, tmp_path, files, **options):
    return list(import_paths(intake, [write(tmp_path / "in", files)], **options))


def messages(receipts, outcome="error"):
    return " ".join(f"{r.name}: {r.message}" for r in receipts if r.outcome == outcome)


def labels(intake):
    """The masks that were imported, by their photos' contents."""
    store = intake.store
    imported = [photo for photo in store.photos() if photo.origin == "imported"]
    return {store.original_path(p.file).read_bytes(): store.label(p.id).mask() for p in imported}


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data if isinstance(data, str | bytes) else json.dumps(data))
    return content.getvalue()


def palette_png(indices, palette):
    image, file = Image.fromarray(indices.astype(np.uint8)).convert("P"), io.BytesIO()
    image.putpalette(palette)
    image.save(file, "PNG")
    return file.getvalue()


def labelme(photo_path, names=tuple(CORNERS), **more):
    shapes = [{"label": name, "points": CORNERS.get(name, CORNERS["boat"])} for name in names]
    return {"imagePath": photo_path, "imageWidth": 64, "imageHeight": 48, "shapes": shapes} | more


def region(value):
    return {"original_width": 64, "original_height": 48, "value": value}


def regions(*names):
    percent = {name: (np.array(CORNERS[name]) + 0.01) / (0.64, 0.48) for name in names}
    return [region({"points": at.tolist(), "polygonlabels": [n]}) for n, at in percent.items()]


def task(address, *results, **more):
    annotations = [{"result": result} for result in results or [regions(*CORNERS)]]
    return {"data": {"image": address}, "annotations": annotations} | more


def cvat_polygons(*names):
    points = {name: ";".join(f"{x},{y}" for x, y in CORNERS[name]) for name in names}
    return "".join(f'<polygon label="{name}" points="{at}"/>' for name, at in points.items())


def cvat(images):
    listed = (f'<image name="{n}" width="64" height="48">{s}</image>' for n, s in images.items())
    return f"<annotations><version>1.1</version>{''.join(listed)}</annotations>"


def coco(photo_path, boat=None):
    instances = [{"segmentation": [np.ravel(points).tolist()]} for points in CORNERS.values()]
    instances[2] = boat or instances[2]
    return {
        "images": [{"id": 7, "file_name": photo_path, "width": 64, "height": 48}],
        "categories": [{"id": n, "name": name} for n, name in enumerate(["things", *CORNERS])],
        "annotations": [
            each | {"image_id": 7, "category_id": n} for n, each in enumerate(instances, 1)
        ][::-1],
    }
