package dev.jshmem.tool;

public record Block(int id, long bytes, String description) {}
