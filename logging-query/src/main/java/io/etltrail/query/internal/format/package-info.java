/** The wording, the fields and the reading of typed values that the commands and the dashboard share. It depends on the public answers alone. */
@NullMarked
package io.etltrail.query.internal.format;

import org.jspecify.annotations.NullMarked;
