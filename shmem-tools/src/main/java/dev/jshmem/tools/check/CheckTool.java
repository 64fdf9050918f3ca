package dev.jshmem.tools.check;

import dev.jshmem.tool.Listener;
import dev.jshmem.tool.Tool;
import dev.jshmem.tool.ToolHost;
import dev.jshmem.tools.check.record.Recorder;

/**
 * {@code --check}: finds races, deadlocks and mismatched collectives.
 *
 * <p>Each PE's {@link Recorder} appends what the program does to one log on PE 0, where the analyst
 * replays it against the standard's rules. A PE takes its place in the log before it does anything that another could
 * see, so the log's order never contradicts cause and effect.
 */
public final class CheckTool implements Tool {
    @Override
    public String name() {
        return "check";
    }

    @Override
    public Listener attach(ToolHost host) {
        return new Recorder(host);
    }
}
