package dev.jshmem.tool;

public record Span(Block block, long offset, long runBytes, long strideBytes, long runs, int width) {
    public long bytes() {
        throw null;
    }
}
