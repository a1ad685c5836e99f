package io.etltrail.internal.journal;

import io.etltrail.internal.OwnerOnly;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.UserPrincipal;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The temporary folder that takes the journals of a home that cannot be written. Its name follows from the user and the
 * home, so that later starts find it. Any user of the machine could create that name first, so the folder is used only if
 * it is private.
 */
public final class SpareHome {

    private static volatile @Nullable UserPrincipal user;

    private SpareHome() {}

    public static Path of(Path home) {
        String identity =
                System.getProperty("user.name") + "\n" + home.toAbsolutePath().normalize();
        return Path.of(
                        System.getProperty("java.io.tmpdir"),
                        "etltrail-" + UUID.nameUUIDFromBytes(identity.getBytes(StandardCharsets.UTF_8)))
                .toAbsolutePath();
    }

    /** Returns the home's spare folder, or a new folder with a random name if that is not private. */
    public static Path create(Path home) throws IOException {
        Path spare = of(home);
        try {
            OwnerOnly.createDirectories(spare);
        } catch (IOException nameIsTaken) {
            // The check below fails too.
        }
        return isPrivate(spare) ? spare : Files.createTempDirectory("etltrail");
    }

    /** Whether it is a directory and no link, this user owns it, and nobody else may write in it. */
    static boolean isPrivate(Path folder) {
        try {
            PosixFileAttributes found =
                    Files.readAttributes(folder, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            return found.isDirectory()
                    && !found.permissions().contains(PosixFilePermission.GROUP_WRITE)
                    && !found.permissions().contains(PosixFilePermission.OTHERS_WRITE)
                    && found.owner().equals(user());
        } catch (IOException | UnsupportedOperationException missingOrNotPosix) {
            return false;
        }
    }

    /** Takes the owner of a new file, since the user of a container often has no name to look up. */
    private static UserPrincipal user() throws IOException {
        UserPrincipal known = user;
        if (known == null) {
            Path probe = Files.createTempFile("etltrail", null);
            try {
                known = Files.getOwner(probe);
                user = known;
            } finally {
                Files.delete(probe);
            }
        }
        return known;
    }
}
