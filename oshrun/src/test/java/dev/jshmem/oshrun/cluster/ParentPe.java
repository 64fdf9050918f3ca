package dev.jshmem.oshrun.cluster;

import dev.jshmem.Shmem;

/** Says who it is. Given a command, PE 0 first runs that in the middle of the job. */
public final class ParentPe {
    private ParentPe() {}

    public static void main(String[] command) {
        Shmem.run(shmem -> {
            if (shmem.myPe() == 0 && command.length > 0) {
                System.out.println("child: "
                        + new ProcessBuilder(command).inheritIO().start().waitFor());
            }
            shmem.barrierAll();
            System.out.println(shmem.myPe() + " of " + shmem.nPes());
        });
    }
}
