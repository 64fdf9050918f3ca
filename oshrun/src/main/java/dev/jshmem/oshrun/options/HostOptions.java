package dev.jshmem.oshrun.options;

import dev.jshmem.oshrun.hosts.HostEntries;

/**
 * The hosts that options name, for the job or for one of its programs. With both, the list chooses among the file's.
 *
 * @param file from {@code --hostfile}
 * @param list from {@code --host}
 */
public record HostOptions(HostEntries file, HostEntries list) {
    HostOptions() {
        this(new HostEntries(), new HostEntries());
    }

    public boolean isEmpty() {
        return file.isEmpty() && list.isEmpty();
    }
}
