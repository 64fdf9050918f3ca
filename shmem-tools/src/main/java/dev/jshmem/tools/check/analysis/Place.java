package dev.jshmem.tools.check.analysis;

/**
 * Memory that has a {@link Shadow}: one PE's copy of a block, or a buffer of its program.
 *
 * @param id of the block, or of the buffer among those of its PE
 */
record Place(int id, int owner, boolean isBuffer) {}
