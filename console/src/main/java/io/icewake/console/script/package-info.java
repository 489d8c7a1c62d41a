/** SQL scripts: their statements and parameters. Nothing here needs Spark. */
@NullMarked
package io.icewake.console.script;

import org.jspecify.annotations.NullMarked;
