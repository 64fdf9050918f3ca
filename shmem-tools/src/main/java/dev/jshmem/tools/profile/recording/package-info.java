/** Counts and times the calls of one PE while it runs. Start at {@link dev.jshmem.tools.profile.recording.PeRecorder}. */
package dev.jshmem.tools.profile.recording;
