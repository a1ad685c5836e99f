package io.etltrail.query;

import io.etltrail.EtlTrailException;

/**
 * The failed records come from several steps, or from inputs of different formats, so no single file of them could be
 * loaded.
 */
public final class MixedRejectsException extends EtlTrailException {

    private static final long serialVersionUID = 1L;

    public MixedRejectsException(String message) {
        super(message);
    }
}
