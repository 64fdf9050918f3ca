package dev.jshmem.tools.check.record;

import dev.jshmem.ShmemException;
import dev.jshmem.tools.check.log.Event;
import dev.jshmem.tools.check.log.Traits;
import dev.jshmem.tools.check.watch.AccessLog;
import dev.jshmem.tools.check.watch.ProgramBuffers;
import dev.jshmem.tools.check.watch.ProgramThread;
import dev.jshmem.tools.check.watch.Watch;
import dev.jshmem.tools.check.watch.WatchedMemory;
import java.util.function.Supplier;

/**
 * Logs what the hooks have collected for one PE. They run at any line of the program, even at a monitor's exit, so nothing
 * here throws when the job has ended. The program's next call of the library finds that out.
 */
final class OwnAccesses implements AccessLog {
    private final ThreadLog log;
    private final int me;

    OwnAccesses(ThreadLog log, int me) {
        this.log = log;
        this.me = me;
    }

    @Override
    public void accessed(ProgramThread thread, Watch watch, int location, long offset, long bytes) {
        WatchedMemory memory = watch.memory;
        boolean ofBurst = (memory.traits & Traits.OF_BURST) != 0;
        int store = (memory.traits & Traits.BUFFER) == 0 && !ofBurst ? Traits.STORE : 0;
        int traits = memory.traits | (watch.write ? Traits.WRITE | store : 0);
        try (var _ = log.stepOf(thread)) {
            log.add(
                    Event.Type.ACCESS,
                    log.site(watch.operation, location),
                    ofBurst ? memory.tick : log.tick(),
                    Event.pair(memory.id, memory.owner),
                    offset,
                    bytes,
                    memory.burst,
                    Event.runsAndTarget(1, memory.owner),
                    Event.kind(memory.context, traits, watch.width()));
        } catch (ShmemException | IllegalStateException jobEnded) {
            // See the class's comment.
        }
    }

    @Override
    public void addBuffer(Object array) {
        unlessJobEnded(log::step, () -> {
            ProgramBuffers.Use use = ProgramBuffers.useArray(array, log.employer, me);
            ProgramBuffers.reportPastOf(array, log.employer, run -> log.addPast(run, use));
        });
    }

    @Override
    public void burstEnded(WatchedMemory announced) {
        unlessJobEnded(
                log::hold, () -> log.addWithText("", Event.Type.BURST_ENDED, 0, announced.id, announced.burst, 0));
    }

    @Override
    public void note(String text) {
        unlessJobEnded(log::hold, () -> log.note(text));
    }

    @Override
    public int guessLocation(ProgramThread thread, Watch watch) {
        try (var _ = log.hold()) {
            return log.guessLocation(watch.memory.id, watch.operation);
        }
    }

    private static void unlessJobEnded(Supplier<ThreadLog> holder, Runnable action) {
        try (var _ = holder.get()) {
            action.run();
        } catch (ShmemException | IllegalStateException jobEnded) {
            // See the class's comment.
        }
    }
}
