package dev.jshmem.oshrun.local;

import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.base.Signal;
import dev.jshmem.oshrun.base.SignalRelay;
import java.util.List;

/** Passes signals to the processes of a job on this host. */
final class LocalSignals implements SignalRelay.Job {
    private static final String HANDLED = "SigCgt:";

    private final PeGroup job;
    private final Descendants descendants;

    LocalSignals(PeGroup job, Descendants descendants) {
        this.job = job;
        this.descendants = descendants;
    }

    @Override
    public void pass(Signal signal) {
        switch (signal) {
            case TSTP -> {
                // Twice, for the children that were being started during the first pass.
                descendants.all().forEach(Signal.STOP::sendTo);
                descendants.all().forEach(Signal.STOP::sendTo);
            }
            case CONT -> descendants.all().forEach(Signal.CONT::sendTo);
            default -> warn(signal);
        }
    }

    /**
     * A warning goes to the JVMs, past any wrappers, which it might kill. Only a job of other commands gets SIGUSR2 in
     * the processes that oshrun started; SIGUSR1 is also the user's question to oshrun, and must do no harm.
     */
    private void warn(Signal signal) {
        List<ProcessHandle> started =
                job.processes().stream().map(pe -> pe.process().toHandle()).toList();
        List<ProcessHandle> jvms = descendants.all().stream()
                .filter(process -> status(process).startsWith("Name:\tjava\n"))
                .toList();
        for (ProcessHandle process : jvms.isEmpty() && signal == Signal.USR2 ? started : jvms) {
            if (handles(status(process), signal)) {
                signal.sendTo(process);
            }
        }
    }

    /** Takes the text of a process's status file. */
    static boolean handles(String status, Signal signal) {
        int start = status.indexOf(HANDLED);
        if (start < 0) {
            return false;
        }
        String mask = status.substring(start + HANDLED.length(), status.indexOf('\n', start));
        return (Long.parseUnsignedLong(mask.strip(), 16) >>> (signal.number - 1) & 1) != 0;
    }

    private static String status(ProcessHandle process) {
        return Machine.read("/proc/" + process.pid() + "/status");
    }
}
