package dev.jshmem.oshrun.assembly;

import java.io.IOException;
import java.net.URISyntaxException;

public final class ClassDataArchive {
    private ClassDataArchive() {}

    public static void main(String[] arguments) throws IOException, InterruptedException, URISyntaxException {
        throw null;
    }
}
