package dev.jshmem.oshrun.local;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** Gives every PE a copy of standard input, as fast as the slowest reads it. */
final class InputCopier extends Thread {
    private final List<OutputStream> readers = new ArrayList<>();

    InputCopier(List<PeProcess> processes) {
        super("oshrun-input");
        for (PeProcess process : processes) {
            readers.add(process.process().getOutputStream());
        }
        setDaemon(true);
    }

    @Override
    public void run() {
        byte[] buffer = new byte[8192];
        while (!readers.isEmpty()) {
            int count = read(buffer);
            readers.removeIf(reader -> !pass(reader, buffer, count));
        }
    }

    private static int read(byte[] buffer) {
        try {
            return System.in.read(buffer);
        } catch (IOException unreadable) {
            return -1;
        }
    }

    /** Returns whether there may be more for this PE. */
    private static boolean pass(OutputStream reader, byte[] buffer, int count) {
        try {
            if (count < 0) {
                reader.close();
                return false;
            }
            reader.write(buffer, 0, count);
            reader.flush();
            return true;
        } catch (IOException closed) {
            return false;
        }
    }
}
