# Installs the package outside the checkout, from its archive and from a git URL, and runs the
# worked example there. Arguments: the archive's folder and, for the git URL, the checkout's target folder.

using Test

const ROOT = normpath(@__DIR__, "..", "..", "..")
const PACKAGE = abspath(ARGS[1])

"""
An environment in which cargo finds the checkout's release build up to date. The clone holds the same
sources, but cargo goes by their dates, so a wrapper makes them old.
"""
function reusing_build(target)
    folder = mktempdir()
    write(joinpath(folder, "cargo"), """
        #!/bin/sh
        find . -name .git -prune -o -type f -exec touch -t 200001010000 {} +
        exec $(Base.shell_escape_posixly(Sys.which("cargo"))) "\$@"
        """)
    chmod(joinpath(folder, "cargo"), 0o755)
    path = Sys.iswindows() ? ENV["PATH"] : "$folder:$(ENV["PATH"])"
    return ("PATH" => path, "CARGO_TARGET_DIR" => abspath(target))
end

"Run Julia as a new user would: an empty depot and project, no network, and no path to the library."
function as_new_user(folder, installation, environment...)
    registry = mkpath(joinpath(folder, "depot", "registries", "Empty"))
    write(joinpath(registry, "Registry.toml"), """
        name = "Empty"
        uuid = "0b8f2c5e-6f0a-4f5b-9a53-2d5f3c1e7a10"
        repo = ""
        [packages]
        """)
    script = """
        import Pkg
        $installation
        import SurvROC
        println("library: ", SurvROC.library)
        include($(repr(joinpath(ROOT, "examples", "kidney.jl"))))
        """
    data = joinpath(ROOT, "tests", "reference", "data", "kidtran.csv")
    command = addenv(
        Cmd(`$(Base.julia_cmd()) --startup-file=no --project=project -e $script $data`; dir=folder),
        "JULIA_DEPOT_PATH" => joinpath(folder, "depot") * (Sys.iswindows() ? ";" : ":"),
        "JULIA_PKG_OFFLINE" => "true",
        "JULIA_PKG_SERVER" => "",
        "SURVROC_LIBRARY" => nothing,
        environment...,
    )
    # Left to itself, a failed command would print the whole environment.
    printed = read(ignorestatus(command), String)
    @test occursin("library: " * folder, printed)
    @test occursin("0.6712", printed)  # Harrell's C for age
    @test startswith(read(joinpath(folder, "kidney_roc.svg"), String), r"<(svg|\?xml)")
end

"A repository of what the build needs, as it stands in the working tree."
function make_repository(folder)
    mkpath(joinpath(folder, "bindings"))
    for name in readdir(ROOT)
        name in ("target", ".git", "bindings") || cp(joinpath(ROOT, name), joinpath(folder, name))
    end
    cp(joinpath(ROOT, "bindings", "julia"), joinpath(folder, "bindings", "julia"))
    git = `git -C $folder -c user.name=test -c user.email=test@example.org -c commit.gpgsign=false`
    run(`$git -c init.defaultBranch=main init --quiet`)
    run(`$git add --all`)
    run(`$git commit --quiet --message "The working tree"`)
    return folder
end

"The relative links of the Markdown pages under `folder` that lead to no file."
function dead_links(folder)
    pages = [joinpath(root, name) for (root, _, names) in walkdir(folder) for name in names if endswith(name, ".md")]
    targets(page) = (found[1] for found in eachmatch(r"\]\(([^)#: ]+)[)#]", read(page, String)))
    return ["$page: $target" for page in pages for target in targets(page) if !ispath(joinpath(dirname(page), target))]
end

@testset "installation" begin
    @test dead_links(PACKAGE) == []
    @testset "from the archive" begin
        folder = realpath(mktempdir())
        cp(PACKAGE, joinpath(folder, "survroc-julia"))
        # With a relative path, Pkg of Julia 1.10 takes weak dependencies for real ones in a new environment.
        as_new_user(folder, """Pkg.develop(path=abspath("survroc-julia"))""")
    end
    length(ARGS) > 1 && @testset "from a git URL" begin
        url = "file://" * replace(make_repository(mktempdir()), r"^(?=\w:)" => "/", '\\' => '/')
        installation = """Pkg.add(url=$(repr(url)), subdir="bindings/julia")"""
        as_new_user(realpath(mktempdir()), installation, reusing_build(ARGS[2])...)
    end
end
