"""Frames through a real encoder."""

import av


def encode(path, frames, *, fps=15, codec="libx264", bits="2M", gop=30):
    options = {"preset": "ultrafast", "tune": "zerolatency", "g": str(gop), "threads": "1"}
    options |= {"b": bits, "maxrate": bits, "bufsize": bits}
    with av.open(path, "w") as file:
        stream = None
        for rgb in frames:
            if stream is None:
                stream = file.add_stream(codec, fps, options)
                stream.codec_context.height, stream.codec_context.width = rgb.shape[:2]
            file.mux(stream.encode(av.VideoFrame.from_ndarray(rgb, format="rgb24")))
        file.mux(stream.encode())
    return path
