/**
 * Makes the class-data archive that shortens the start of a job. It runs on one thread, in the build or at the user's
 * command.
 */
package dev.jshmem.oshrun.assembly;
