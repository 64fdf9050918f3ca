package dev.jshmem.tool;

public interface Tool {
    String name();

    Listener attach(ToolHost host);
}
