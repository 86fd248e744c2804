"""The yardstick for speed: a net with the layers of YOLOv8n (8.7 GFLOPs at 640 px) and random weights.

Times are held as shares of one pass of this net in the same run, so they carry over from machine to machine.
"""

import statistics
import time

import cv2
import numpy as np
from onnx import TensorProto, helper, numpy_helper

SIDE = 640
CLASSES = 80


class _Graph:
    """Builds ONNX nodes. A tensor is passed around as (name, channels, side)."""

    def __init__(self):
        self.nodes, self.weights, self.flops = [], [], 0
        self._random = np.random.default_rng(0)

    def node(self, kind, inputs, **attributes):
        name = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def constant(self, values):
        name = f"w{len(self.weights)}"
        self.weights.append(numpy_helper.from_array(values, name))
        return name

    def conv(self, tensor, width, kernel=1, stride=1, silu=True):
        name, channels, side = tensor
        fan_in, side = channels * kernel * kernel, side // stride
        self.flops += 2 * fan_in * width * side * side
        # Scaled so that values neither blow up nor sink to denormals, which would slow the net unfairly.
        weight = self._random.normal(0, (2 / fan_in) ** 0.5, (width, channels, kernel, kernel)).astype(np.float32)
        inputs = [name, self.constant(weight), self.constant(np.zeros(width, np.float32))]
        name = self.node("Conv", inputs, kernel_shape=[kernel] * 2, strides=[stride] * 2, pads=[kernel // 2] * 4)
        if silu:
            name = self.node("Mul", [name, self.node("Sigmoid", [name])])
        return name, width, side

    def join(self, *tensors):
        return self.node("Concat", [t[0] for t in tensors], axis=1), sum(t[1] for t in tensors), tensors[0][2]

    def split_block(self, tensor, width, depth, shortcut):
        name, _, side = self.conv(tensor, width)
        half = width // 2
        self.nodes.append(helper.make_node("Split", [name], [name + "a", name + "b"], axis=1, split=[half, half]))
        parts = [(name + "a", half, side), (name + "b", half, side)]
        for _ in range(depth):
            inner = self.conv(self.conv(parts[-1], half, 3), half, 3)
            parts.append((self.node("Add", [parts[-1][0], inner[0]]), half, side) if shortcut else inner)
        return self.conv(self.join(*parts), width)

    def pool_block(self, tensor):
        parts = [self.conv(tensor, tensor[1] // 2)]
        for _ in range(3):
            pooled = self.node("MaxPool", [parts[-1][0]], kernel_shape=[5, 5], pads=[2] * 4, strides=[1, 1])
            parts.append((pooled, *parts[-1][1:]))
        return self.conv(self.join(*parts), tensor[1])

    def double(self, tensor):
        inputs = [tensor[0], self.constant(np.zeros(0, np.float32)), self.constant(np.float32([1, 1, 2, 2]))]
        return self.node("Resize", inputs, mode="nearest"), tensor[1], tensor[2] * 2


def build():
    """The net as ONNX bytes, and its count of GFLOPs."""
    graph = _Graph()
    tensor, stages = graph.conv(("picture", 3, SIDE), 16, 3, 2), []
    for width, depth in ((32, 1), (64, 2), (128, 2), (256, 1)):
        tensor = graph.split_block(graph.conv(tensor, width, 3, 2), width, depth, True)
        stages.append(tensor)
    top = graph.pool_block(tensor)
    middle = graph.split_block(graph.join(graph.double(top), stages[2]), 128, 1, False)
    fine = graph.split_block(graph.join(graph.double(middle), stages[1]), 64, 1, False)
    middle = graph.split_block(graph.join(graph.conv(fine, 64, 3, 2), middle), 128, 1, False)
    top = graph.split_block(graph.join(graph.conv(middle, 128, 3, 2), top), 256, 1, False)
    outputs = []
    for level in (fine, middle, top):
        heads = [graph.conv(graph.conv(graph.conv(level, n, 3), n, 3), n, silu=False) for n in (64, CLASSES)]
        name, channels, side = graph.join(*heads)
        outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, channels, side, side]))
    picture = helper.make_tensor_value_info("picture", TensorProto.FLOAT, [1, 3, SIDE, SIDE])
    whole = helper.make_graph(graph.nodes, "reference", [picture], outputs, graph.weights)
    model = helper.make_model(whole, opset_imports=[helper.make_opsetid("", 11)], ir_version=7)
    return model.SerializeToString(), graph.flops / 1e9


def cpu_seconds(work, repeats=7):
    """The median CPU time of `work()` on this thread, after one run to warm up."""
    work()
    times = []
    for _ in range(repeats):
        start = time.thread_time()
        work()
        times.append(time.thread_time() - start)
    return statistics.median(times)


def reference_seconds():
    """The CPU time of one pass."""
    return cpu_seconds(reference_pass())


def reference_pass():
    """A function that makes one, warmed up. Leaves OpenCV on one thread."""
    cv2.setNumThreads(1)
    net = cv2.dnn.readNetFromONNX(np.frombuffer(build()[0], np.uint8))
    picture = np.random.default_rng(0).random((1, 3, SIDE, SIDE), np.float32)

    def one_pass():
        net.setInput(picture)
        net.forward(net.getUnconnectedOutLayersNames())

    one_pass()
    return one_pass


if __name__ == "__main__":
    print(f"{build()[1]:.2f} GFLOPs, {reference_seconds() * 1000:.0f} ms a pass in OpenCV {cv2.__version__}")
