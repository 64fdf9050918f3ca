package dev.jshmem.oshrun.base;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Writes words so that a POSIX shell reads the same words back. */
public final class ShellWords {
    private static final Pattern PLAIN = Pattern.compile("[\\w@%+:,./-][\\w@%+=:,./-]*");

    private ShellWords() {}

    /** A command with variables added to its environment. */
    public static String join(Map<String, String> variables, List<String> command) {
        List<String> words = new ArrayList<>();
        variables.forEach((name, value) -> words.add(name + "=" + value));
        if (!words.isEmpty()) {
            words.addFirst("env");
        }
        words.addAll(command);
        return join(words);
    }

    public static String join(List<String> words) {
        StringJoiner line = new StringJoiner(" ");
        for (String word : words) {
            // In first place, a bare NAME=VALUE would be an assignment.
            boolean plain = PLAIN.matcher(word).matches() && (line.length() > 0 || !word.contains("="));
            line.add(plain ? word : "'" + word.replace("'", "'\\''") + "'");
        }
        return line.toString();
    }
}
