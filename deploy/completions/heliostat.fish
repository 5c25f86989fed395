function __heliostat_complete
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l last (commandline --current-token --cut-at-cursor)
    set -g __heliostat_found ($words[1] internal complete $words[2..] "$last" 2>/dev/null)
    set -q __heliostat_found[1]
end
complete -c heliostat --condition __heliostat_complete --no-files --arguments '$__heliostat_found'
