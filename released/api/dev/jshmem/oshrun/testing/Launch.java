package dev.jshmem.oshrun.testing;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

public final class Launch {
    public record Result(int status, String out, String err) {
        public List<String> sortedLines() {
            throw null;
        }
    }

    private Launch() {}

    public static Path checkout() {
        throw null;
    }

    public static Launch command(Path program, String... arguments) {
        throw null;
    }

    public static Launch oshrun(String... arguments) {
        throw null;
    }

    public static Launch oshjava(String... arguments) {
        throw null;
    }

    public static Launch job(int pes, Class<?> main, String... arguments) {
        throw null;
    }

    public Launch option(String... words) {
        throw null;
    }

    public Launch environment(String name, String value) {
        throw null;
    }

    public Launch directory(Path directory) {
        throw null;
    }

    public Launch input(String text) {
        throw null;
    }

    public Launch timeout(Duration limit) {
        throw null;
    }

    public List<String> words() {
        throw null;
    }

    public Process start() {
        throw null;
    }

    public Result run() {
        throw null;
    }
}
