package dev.jshmem.oshrun.options;

import java.util.Locale;

/**
 * One entry of {@code --host} or of a hostfile.
 *
 * @param spelling the name as written, which only Slurm tells from {@link #name()}
 */
public record Host(String spelling, int slots, int maxSlots) {
    public static final int UNLIMITED = Integer.MAX_VALUE;

    public String name() {
        return spelling.toLowerCase(Locale.ROOT);
    }
}
