package dev.jshmem.oshrun.output;

import java.io.IOException;

/** Takes what one stream of one PE brings: whole lines, unless a line is very long or the last. */
interface Outlet {
    /** Takes the first {@code length} bytes, at least one. */
    void write(byte[] bytes, int length) throws IOException;
}
